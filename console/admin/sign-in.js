import { signIn } from "./api.js";
import { h } from "./dom.js";
import { field, form, invalid } from "./form.js";
import { asFailure } from "./http.js";
import { t } from "./words.js";

/** One for all drawings of the page: a change of language keeps what is in it, and no draft of it is stored. */
const token = h("input", { name: "token", type: "password", autocomplete: "current-password", autofocus: true });

export function signInPage() {
  token.removeAttribute("aria-invalid");
  return h("section", { class: "card sign-in" },
    h("img", { src: "logo.svg", alt: "" }),
    h("h1", {}, t("signIn.title")),
    form({
      fields: [field(t("signIn.token"), token, { hint: t("signIn.hint"), wide: true })],
      action: t("signIn"),
      submit: (entries) => signIn(entries.required("token", unwrap, "")).then(() => (token.value = ""), (error) => {
        const { status } = asFailure(error);
        if (status === 403) throw invalid("token", t("signIn.till"));
        throw status === 401 ? invalid("token", t("signIn.wrong")) : error;
      }),
    }));
}

/**
 * A token is often pasted with the quotes of the settings file, or from a header.
 * @param {string} text
 */
const unwrap = (text) => text.replace(/^Bearer\s+/i, "").replace(/^"(.*)"$/, "$1");
