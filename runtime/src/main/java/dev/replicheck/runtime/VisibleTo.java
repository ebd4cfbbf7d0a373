package dev.replicheck.runtime;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Limits which clients get a {@link NetworkVariable}. The others see the value that the field was constructed with, and
 * no byte of the real one.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface VisibleTo {
    /** The audience. */
    Audience value();
}
