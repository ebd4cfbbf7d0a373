package dev.replicheck.runtime;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Keeps a {@link NetworkVariable}'s recent values on every copy, for {@link NetworkVariable#valueAt}. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface SyncHistory {
    /** How many ticks to keep, from 1 to 1,024. */
    int ticks() default 32;
}
