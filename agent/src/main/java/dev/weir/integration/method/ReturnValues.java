package dev.weir.integration.method;

import dev.weir.rule.Literal;
import dev.weir.rule.When;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives a rule's {@code return} the type of the method that it stands in for. */
final class ReturnValues {
  private static final List<String> PRIMITIVES =
      Arrays.asList("boolean", "char", "byte", "short", "int", "long", "float", "double");
  private static final Pattern HOLDS_A_BOOLEAN =
      Pattern.compile(
          "boolean|java\\.(lang\\.(Boolean|Object|Comparable|constant\\.Constable)|io\\.Serializable)");

  private ReturnValues() {}

  /** Whether a method of this type can end so. A void one returns null. */
  static boolean canBe(When.Returned value, String type) {
    return value == When.Returned.NULL
        ? !PRIMITIVES.contains(type)
        : HOLDS_A_BOOLEAN.matcher(type).matches();
  }

  /** Throws IllegalArgumentException where the literal is no value of the type. */
  static @Nullable Object of(Literal literal, String type) {
    String text = literal.text;
    if (text == null) {
      require(!PRIMITIVES.contains(type));
      return null;
    }
    switch (type.replaceFirst("^java\\.(lang|math)\\.", "")) {
      case "String":
      case "CharSequence":
        return text;
      case "Object":
        return untyped(text);
      case "boolean":
      case "Boolean":
        require(isBoolean(text));
        return Boolean.valueOf(text);
      case "char":
      case "Character":
        require(text.length() == 1);
        return text.charAt(0);
      case "byte":
      case "Byte":
        return Byte.valueOf(text);
      case "short":
      case "Short":
        return Short.valueOf(text);
      case "int":
      case "Integer":
        return Integer.valueOf(text);
      case "long":
      case "Long":
        return Long.valueOf(text);
      case "float":
      case "Float":
        return Float.valueOf(text);
      case "double":
      case "Double":
        return Double.valueOf(text);
      case "BigInteger":
        return new BigInteger(text);
      case "BigDecimal":
        return new BigDecimal(text);
      default:
        throw new IllegalArgumentException("no literal has the type " + type);
    }
  }

  /**
   * Object may be an erased type variable, as in a proxy, whose caller casts what it gets. Which
   * class of number it expects cannot be known.
   */
  private static Object untyped(String text) {
    require(!text.matches("[-+]?\\.?\\d[\\d.]*([eE][-+]?\\d+)?"));
    return isBoolean(text) ? Boolean.valueOf(text) : text;
  }

  private static boolean isBoolean(String text) {
    return text.toLowerCase(Locale.ROOT).matches("true|false");
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException("the literal does not fit the type");
    }
  }
}
