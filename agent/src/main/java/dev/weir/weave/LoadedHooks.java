package dev.weir.weave;

import java.lang.reflect.Method;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Finds the hooks in classes that are already loaded, whose bytes are not at hand. */
final class LoadedHooks {
  private LoadedHooks() {}

  /** Asks the supertypes first: listing a class's methods loads every type that they name. */
  static boolean anyIn(Class<?> type) {
    for (Hook hook : Hook.values()) {
      boolean candidate =
          hook.inOneClass()
              ? type.getName().endsWith(hook.typeEnd())
              : inherits(type, hook.typeEnd());
      if (candidate && declares(type, hook)) {
        return true;
      }
    }
    return false;
  }

  private static boolean inherits(@Nullable Class<?> type, String nameEnd) {
    if (type == null) {
      return false;
    }
    for (Class<?> implemented : type.getInterfaces()) {
      if (inherits(implemented, nameEnd)) {
        return true;
      }
    }
    return type.getName().endsWith(nameEnd) || inherits(type.getSuperclass(), nameEnd);
  }

  private static boolean declares(Class<?> type, Hook hook) {
    try {
      for (Method method : type.getDeclaredMethods()) {
        if (hook.matches(
            method.getModifiers(), method.getName(), Type.getMethodDescriptor(method))) {
          return true;
        }
      }
      return false;
    } catch (LinkageError someSignatureNamesAnAbsentClass) {
      return true;
    }
  }
}
