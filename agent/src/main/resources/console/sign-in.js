// Asks for the token.

import {messageOf, signIn} from "./api.js";
import {field} from "./field.js";
import {useLayoutEffect, useState} from "./hooks.module.js";
import {h} from "./preact.module.js";

const CURLY_QUOTES = /^[“”„‘’‚«»]|[“”‘’«»]$/g;

/** @param {{problem: string, onSignedIn: () => void}} props */
export function SignIn({problem, onSignedIn}) {
  const [typed, setTyped] = useState("");
  const [error, setError] = useState(problem);
  useLayoutEffect(() => document.querySelector("input")?.focus(), []);

  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    // A chat or a document puts these around a token that was quoted.
    const token = typed.trim().replace(CURLY_QUOTES, "");
    const stray = /[^ -~]/u.exec(token);
    if (stray) {
      setError(`A token never holds the character ${stray[0]}. Copy it again, as plain text.`);
    } else {
      signIn(token).then(onSignedIn, (failure) => setError(messageOf(failure)));
    }
  }

  return h(
    "form",
    {class: "card stack sign-in", onSubmit},
    h("h1", {}, "Sign in to Weir"),
    field("Token", {
      value: typed,
      set: setTyped,
      error,
      hint: "The value of console.token in the rules file. If there is none, Weir's log names the file that holds it.",
      attributes: {type: "password", required: true, autocomplete: "current-password"},
    }),
    h("button", {class: "primary"}, "Sign in"),
  );
}
