// A modal form that stays open until its change has been made, and then says what it achieved.

import {refresh} from "./answer.js";
import {messageOf} from "./api.js";
import {useLayoutEffect, useRef, useState} from "./hooks.module.js";
import {h, render} from "./preact.module.js";
import {button, shortened} from "./widgets.js";

/** @import {Child} from "./types.js" */

const TOAST_MS = 6000;
const HOLDER = /** @type {HTMLElement} */ (document.getElementById("dialog"));
const TOAST = /** @type {HTMLElement} */ (document.getElementById("toast"));
let toastTimer = 0;

/** @param {Child} dialog a Dialog, or a component that draws one */
export function openDialog(dialog) {
  closeDialog();
  render(dialog, HOLDER);
}

export function closeDialog() {
  // Closing it first gives the keyboard back to the button that opened it.
  HOLDER.querySelector("dialog")?.close();
  render(null, HOLDER);
}

/** @param {string} message */
export function toast(message) {
  render(shortened(message), TOAST);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => render(null, TOAST), TOAST_MS);
}

/**
 * @param {object} props
 * @param {string} props.title
 * @param {string} props.action the label of the button that submits
 * @param {boolean} [props.danger]
 * @param {boolean} [props.disabled]
 * @param {() => Promise<string | undefined>} props.submit gives what was achieved, or nothing to
 *   stay open
 * @param {Child} [props.children]
 */
export function Dialog({title, action, danger, disabled, submit, children}) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const [error, setError] = useState("");
  const [busy, setBusy] = useState(false);
  useLayoutEffect(() => element.current?.showModal(), []);

  /** @param {Event} event */
  async function onSubmit(event) {
    event.preventDefault();
    setBusy(true);
    setError("");
    try {
      const achieved = await submit();
      if (achieved) {
        toast(achieved);
        element.current?.close();
      }
    } catch (failure) {
      // Someone who has closed the dialog meanwhile must still hear of it.
      (element.current ? setError : toast)(messageOf(failure));
    }
    setBusy(false);
    refresh();
  }

  return h(
    "dialog",
    {ref: element, "aria-label": title, onClose: () => element.current && closeDialog()},
    h(
      "form",
      {class: "stack", onSubmit, onInput: () => setError("")},
      h("h2", {}, shortened(title)),
      children,
      error && h("p", {class: "error", role: "alert"}, error),
      h(
        "footer",
        {class: "row"},
        button("Cancel", "", closeDialog),
        h("button", {class: danger ? "danger" : "primary", disabled: busy || disabled}, action),
      ),
    ),
  );
}
