package dev.weir.reflect;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A method of the application's objects, known by its name. Bars may join several names. */
public final class NamedMethod {
  private final List<String> names;
  private final int arguments;
  private final @Nullable Class<?> firstType;
  private final boolean onlyPublic;

  // It holds JDK types only; see Property.
  private final ClassValue<Optional<MethodHandle>> handles =
      new ClassValue<Optional<MethodHandle>>() {
        @Override
        protected Optional<MethodHandle> computeValue(Class<?> type) {
          return Optional.ofNullable(find(type));
        }
      };

  /** The public one that takes this many arguments. */
  public NamedMethod(String names, int arguments) {
    this(names, arguments, null, true);
  }

  /** The same, where it need not be public. */
  public static NamedMethod declared(String names, int arguments) {
    return new NamedMethod(names, arguments, null, false);
  }

  /** The public one that takes a single argument of this type. */
  public NamedMethod(String names, Class<?> argument) {
    this(names, 1, argument, true);
  }

  private NamedMethod(
      String names, int arguments, @Nullable Class<?> firstType, boolean onlyPublic) {
    this.names = Arrays.asList(names.split("\\|", -1));
    this.arguments = arguments;
    this.firstType = firstType;
    this.onlyPublic = onlyPublic;
  }

  public boolean isIn(Object target) {
    return handles.get(target.getClass()).isPresent();
  }

  public @Nullable Object call(Object target) {
    try {
      return (Object) handle(target).invokeExact(target);
    } catch (Throwable failure) {
      throw Types.unchecked(failure);
    }
  }

  public @Nullable Object call(Object target, Object argument) {
    try {
      return (Object) handle(target).invokeExact(target, argument);
    } catch (Throwable failure) {
      throw Types.unchecked(failure);
    }
  }

  public @Nullable Object call(Object target, Object first, Object second) {
    try {
      return (Object) handle(target).invokeExact(target, first, second);
    } catch (Throwable failure) {
      throw Types.unchecked(failure);
    }
  }

  /** As {@code call}, for a method that never returns null. */
  public Object get(Object target) {
    return Objects.requireNonNull(call(target));
  }

  public Object get(Object target, Object argument) {
    return Objects.requireNonNull(call(target, argument));
  }

  public Object get(Object target, Object first, Object second) {
    return Objects.requireNonNull(call(target, first, second));
  }

  private MethodHandle handle(Object target) throws NoSuchMethodException {
    Optional<MethodHandle> handle = handles.get(target.getClass());
    if (!handle.isPresent()) {
      throw new NoSuchMethodException(target.getClass().getName() + "." + names.get(0));
    }
    return handle.get();
  }

  private @Nullable MethodHandle find(Class<?> type) {
    for (String name : names) {
      for (Method method : methodsOf(type)) {
        if (method.getName().equals(name) && fits(method)) {
          try {
            return Types.erased(Types.LOOKUP.unreflect(Property.opened(method)));
          } catch (IllegalAccessException closed) {
            throw Types.unchecked(closed);
          }
        }
      }
    }
    return null;
  }

  private Method[] methodsOf(Class<?> type) {
    return onlyPublic
        ? type.getMethods()
        : Types.hierarchy(type).stream()
            .flatMap(each -> Arrays.stream(each.getDeclaredMethods()))
            .toArray(Method[]::new);
  }

  private boolean fits(Method method) {
    return !Modifier.isStatic(method.getModifiers())
        && method.getParameterCount() == arguments
        && (firstType == null || method.getParameterTypes()[0] == firstType);
  }
}
