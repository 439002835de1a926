export { enhanceGrid as default } from "../typed/grid.js";
