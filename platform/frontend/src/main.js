import scripts from "pages:scripts";

import { enhance } from "./enhance.js";
import { Question } from "./question/question.js";

const questions = [...document.querySelectorAll(".question")].map((element) => new Question(element));
await enhance(document);
for (const question of questions) question.start();
document.querySelector(".lesson")?.setAttribute("data-ready", "");
for (const element of document.querySelectorAll("[data-script]")) {
  if (Object.hasOwn(scripts, element.dataset.script)) (await scripts[element.dataset.script]()).default(element, questions);
}
