package dev.replicheck.runtime;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Saves a map, variable or data set in its entity's record, as {@code Type.field}. The entity needs a {@link
 * PersistentEntity} component. On a durable RPC, whose calls are saved anyway, it only gives former names.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Persist {
    /**
     * Names under which other builds and their records know this field: {@code field}, or {@code Type.field} if it moved. A
     * record's component and an enum's constant can be given theirs in the same way.
     */
    String[] formerly() default {};

    /** Whether the entity may also do without {@link PersistentEntity}, and then saves nothing. */
    boolean optional() default false;
}
