// What was typed into a form and not sent stays in the tab: through a reload, Escape, Back and a new sign-in.

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/** @param {HTMLFormElement} form */
const controlsOf = (form) => /** @type {Control[]} */ ([...form.querySelectorAll("[name]:not(button, [type=file])")]);

/** @type {(control: Control) => string | boolean} */
const valueOf = (control) => ("checked" in control && control.type === "checkbox" ? control.checked : control.value);

/** @type {(control: Control, value: string | boolean) => void} */
const put = (control, value) =>
  void Object.assign(control, typeof value === "boolean" ? { checked: value } : { value });

export class Draft {
  /**
   * @param {HTMLFormElement} form with its first values
   * @param {string} [name] without one nothing is kept
   */
  constructor(form, name) {
    this.key = name && `seckill.draft:${name}`;
    this.first = new Map(controlsOf(form).map((control) => [control, valueOf(control)]));
    form.addEventListener("input", () => this.keep(this.edits()));
  }

  /** @param {Record<string, string | boolean>} values */
  keep(values) {
    if (this.key) sessionStorage.setItem(this.key, JSON.stringify(values));
  }

  keepAll() {
    this.keep(Object.fromEntries([...this.first.keys()].map((control) => [control.name, valueOf(control)])));
  }

  /** Only what was changed, so that an old draft leaves another operator's edits of other fields alone. */
  edits() {
    const changed = [...this.first].filter(([control, value]) => valueOf(control) !== value);
    return Object.fromEntries(changed.map(([control]) => [control.name, valueOf(control)]));
  }

  /** Returns whether there was anything to put back. */
  restore() {
    const kept = JSON.parse((this.key && sessionStorage.getItem(this.key)) ?? "{}");
    for (const control of this.first.keys()) {
      if (!(control.name in kept)) continue;
      put(control, kept[control.name]);
      control.closest("details")?.setAttribute("open", "");
    }
    return Object.keys(this.edits()).length > 0;
  }

  forget() {
    if (this.key) sessionStorage.removeItem(this.key);
  }

  discard() {
    this.forget();
    this.first.forEach((value, control) => put(control, value));
  }
}
