import { h } from "./dom.js";

const CHOICE = "seckill.language";

let chinese = (localStorage.getItem(CHOICE) ?? navigator.language).startsWith("zh");
document.documentElement.lang = locale();

export function locale() {
  return chinese ? "zh-CN" : "en";
}

/**
 * @template {string} Key
 * @param {Record<Key, [english: string, chinese: string]>} words `{name}` marks a blank
 * @returns {(key: Key, blanks?: Record<string, string | number>) => string}
 */
export function translator(words) {
  return (key, blanks = {}) => words[key][chinese ? 1 : 0].replace(/\{(\w+)\}/g, (_, name) => String(blanks[name]));
}

/**
 * The button that switches to the other language.
 * @param {() => void} redraw must put a new one on the page
 */
export function languageButton(redraw) {
  function onclick() {
    chinese = !chinese;
    localStorage.setItem(CHOICE, locale());
    document.documentElement.lang = locale();
    redraw();
    document.getElementById("language")?.focus();
  }
  return h("button", { id: "language", class: "quiet", lang: chinese ? "en" : "zh-CN", onclick },
    chinese ? "English" : "中文");
}
