export { readBack as default } from "../typed/read-back.js";
