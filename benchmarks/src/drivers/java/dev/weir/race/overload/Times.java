package dev.weir.race.overload;

/** A day's moments, in seconds from its first call. The score counts until the upset's end. */
record Times(double upset, double attach, double scored, double relief, double end) {
  private static final int GRACE = 3;
  private static final int DROWNING = 6;
  private static final int GRACE_AFTER_ATTACH = 15;

  /** A shop that has already served a day needs no time to learn what is usual. */
  static Times of(Day day, Shape shape, boolean warm, boolean watchRecovery) {
    int upset = day == Day.COLD ? 0 : warm ? 1 : Integer.getInteger("calm", 7);
    int scored = upset + (day.attaches() ? DROWNING + GRACE_AFTER_ATTACH : GRACE);
    int relief = scored + Integer.getInteger("scored", day.isHarmless() ? 5 : 9);
    int end = relief + (watchRecovery ? Integer.getInteger("after", 7) : 0);
    double stretch = shape.stretch();
    return new Times(
        upset * stretch,
        (upset + DROWNING) * stretch,
        scored * stretch,
        relief * stretch,
        end * stretch);
  }

  double scoredSeconds() {
    return relief - scored;
  }
}
