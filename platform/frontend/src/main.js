import { enhance } from "./enhance.js";
import { Question } from "./question/question.js";

const questions = [...document.querySelectorAll(".question")].map((element) => new Question(element));
await enhance(document);
for (const question of questions) question.start();
document.querySelector(".lesson")?.setAttribute("data-ready", "");
