package dev.weir.soak;

/** A part of the run, which may break. */
interface Step {
  void run() throws Exception;
}
