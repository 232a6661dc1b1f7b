// The console serves Preact's hooks from its WebJar, beside the page's own modules.
export * from "preact/hooks";
