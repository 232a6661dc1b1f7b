package dev.weir.limit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.provider.FieldSource;

/** Runs a parameterized test for each algorithm that counts a rate. */
@Retention(RetentionPolicy.RUNTIME)
@FieldSource("dev.weir.limit.Algorithm#RATES")
public @interface EachRate {}
