package dev.replicheck.runtime.reflect;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Bounds a number, both ends included; for a {@code Duration}, in seconds. On a record, list or map it bounds each
 * number inside that has no range of its own, other than a map's keys.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.RECORD_COMPONENT})
public @interface Range {
    /** The lowest valid value. */
    double min() default Double.NEGATIVE_INFINITY;

    /** The highest valid value. */
    double max() default Double.POSITIVE_INFINITY;
}
