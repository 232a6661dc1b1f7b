package dev.weir.rule;

import dev.weir.base.Durations;
import dev.weir.rule.settings.CallList;
import dev.weir.rule.settings.ResponseSpec;
import dev.weir.rule.source.ValueSource;
import java.util.Collections;
import java.util.List;

/** The {@code overload} block of the rules file. */
public final class OverloadSettings {
  /** What {@code overload: {}} says. */
  public static final OverloadSettings DEFAULT = new OverloadSettings(new Draft());

  public final Mode mode;
  public final List<ValueSource> by;
  public final CallList critical;
  public final CallList low;
  public final long maxWaitMillis;
  public final String message;

  /** Only what the block itself sets. */
  public final ResponseSpec response;

  public OverloadSettings(Draft draft) {
    mode = draft.mode;
    by = draft.by;
    critical = draft.critical;
    low = draft.low;
    maxWaitMillis = draft.maxWaitMillis;
    message = draft.message;
    response = draft.response;
  }

  /** As the rules file would say it. */
  public String maxWaitText() {
    return maxWaitMillis == 0 ? "0" : Durations.format(maxWaitMillis);
  }

  /** The defaults, for a reader to overwrite. */
  public static final class Draft {
    public Mode mode = Mode.ENFORCE;
    public List<ValueSource> by = Collections.singletonList(ValueSource.USER);
    public CallList critical = CallList.NONE;
    public CallList low = CallList.NONE;
    public long maxWaitMillis = 250;
    public String message = Rule.DEFAULT_MESSAGE;
    public ResponseSpec response = ResponseSpec.UNSET;
  }
}
