package dev.weir.reflect;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reflection on the application's classes, which Weir can know by name only. */
public final class Types {
  /**
   * Finds methods with no rights of Weir's own. Only its {@code unreflect} is used: the {@code
   * find} methods add loader constraints that a second copy of the same API would then break.
   */
  public static final MethodHandles.Lookup LOOKUP = MethodHandles.publicLookup();

  /** What CGLIB, Javassist, Weld, lambdas and Byte Buddy add to the name of a class. */
  private static final String GENERATED = "(_?\\$\\$|\\$ByteBuddy\\$|\\$Proxy\\$).*";

  private static final ClassValue<String> OWN_NAME =
      new ClassValue<String>() {
        @Override
        protected String computeValue(Class<?> type) {
          return type.getName().replaceFirst(GENERATED, "");
        }
      };

  private Types() {}

  /** The name of the application's class, which a generated one may stand for. */
  public static String ownName(Class<?> type) {
    return OWN_NAME.get(type);
  }

  /** The object's class; or for a JDK proxy that of its target, or else its first interface. */
  public static Class<?> behindProxy(Object object) {
    Class<?> type = object.getClass();
    if (!Proxy.isProxyClass(type)) {
      return type;
    }
    Object target = Property.read(object, "targetClass");
    return target instanceof Class ? (Class<?>) target : type.getInterfaces()[0];
  }

  /** The type, its superclasses from the nearest up, and then every interface of those. */
  public static List<Class<?>> hierarchy(Class<?> type) {
    List<Class<?>> types = new ArrayList<>();
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      types.add(each);
    }
    for (int i = 0; i < types.size(); i++) {
      for (Class<?> implemented : types.get(i).getInterfaces()) {
        if (!types.contains(implemented)) {
          types.add(implemented);
        }
      }
    }
    return types;
  }

  /** Whether the name of the type, or of any supertype, passes the test. */
  public static boolean isA(Class<?> type, Predicate<String> name) {
    return hierarchy(type).stream().map(Class::getName).anyMatch(name);
  }

  /** The type or supertype whose name ends so, or null. */
  public static @Nullable Class<?> named(Class<?> type, String suffix) {
    return hierarchy(type).stream()
        .filter(each -> each.getName().endsWith(suffix))
        .findFirst()
        .orElse(null);
  }

  /** The handle with {@code Object} for every type, so that it can be invoked exactly. */
  public static MethodHandle erased(MethodHandle handle) {
    return handle.asType(MethodType.genericMethodType(handle.type().parameterCount()));
  }

  /** What to throw for a failure inside a handle: itself, unless it is a checked exception. */
  public static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error) {
      throw (Error) failure;
    }
    return failure instanceof RuntimeException
        ? (RuntimeException) failure
        : new UndeclaredThrowableException(failure);
  }
}
