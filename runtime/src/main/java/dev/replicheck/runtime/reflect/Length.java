package dev.replicheck.runtime.reflect;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Bounds the code points of a string or the entries of a list or map, both ends included. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.RECORD_COMPONENT})
public @interface Length {
    /** The lowest valid length. */
    int min() default 0;

    /** The highest valid length. */
    int max() default Integer.MAX_VALUE;
}
