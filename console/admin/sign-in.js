import { h } from "./dom.js";
import { field, form, invalid } from "./form.js";
import { asFailure } from "./http.js";
import { signIn, tokenWasRefused } from "./session.js";
import { callout } from "./widgets.js";
import { t } from "./words.js";

/** One for all drawings of the page: a change of language keeps what is in it, and no draft of it is stored. */
const token = h("input", { name: "token", type: "password", autocomplete: "current-password", autofocus: true });

export function signInPage() {
  token.removeAttribute("aria-invalid");
  return h("section", { class: "card sign-in" },
    h("img", { src: "logo.svg", alt: "" }),
    h("h1", {}, t("signIn.title")),
    tokenWasRefused() && callout("warn", t("signIn.again")),
    form({
      fields: [field(t("signIn.token"), token, { hint: t("signIn.hint"), wide: true })],
      action: t("signIn"),
      async submit(entries) {
        const accepted = await signIn(entries.required("token", unwrap, "")).catch((error) => {
          throw asFailure(error).status === 401 ? invalid("token", t("signIn.wrong")) : error;
        });
        if (!accepted) throw invalid("token", t("signIn.metrics"));
        token.value = "";
      },
    }));
}

/**
 * A token is often pasted with the quotes of the settings file, or from a header.
 * @param {string} text
 */
const unwrap = (text) => text.replace(/^Bearer\s+/i, "").replace(/^"(.*)"$/, "$1");
