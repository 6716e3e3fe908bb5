package jdk.internal.access;

import jdk.internal.misc.Unsafe;

/** HotSpot initialises Reference before anything asks for this. */
class SharedSecrets__ {
  private static JavaLangRefAccess javaLangRefAccess;

  public static JavaLangRefAccess getJavaLangRefAccess() {
    Unsafe.getUnsafe().ensureClassInitialized(java.lang.ref.Reference.class);
    return javaLangRefAccess;
  }
}
