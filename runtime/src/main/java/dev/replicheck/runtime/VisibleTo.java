package dev.replicheck.runtime;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Limits which clients get a {@link NetworkVariable} or a {@link NetworkMap}. The others see what the field was
 * constructed with, and no byte of what it really holds.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface VisibleTo {
    /** The audience. */
    Audience value();
}
