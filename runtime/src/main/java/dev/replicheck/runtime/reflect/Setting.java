package dev.replicheck.runtime.reflect;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a field that configures a component. It is saved in files, copied by clones, shown by tools, and sent to every
 * proxy with the spawn. Its initial value is its default; a field that starts as null must be given a value.
 *
 * <p>It can hold a boolean, a number, a {@code String}, an enum, a {@code UUID}, a {@code Duration}, an
 * {@code EntityRef}, or a record, {@code List} or {@code Map} of these. On a {@code NetworkVariable} or a
 * {@code NetworkMap} it stands for the contents that the field starts with.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.RECORD_COMPONENT})
public @interface Setting {
    /** The name in files and tools; by default the field's own. */
    String name() default "";

    /** What the setting does, for tools to show. */
    String description() default "";

    /** What tools may do with it. A file can set it in any case. */
    Visibility visibility() default Visibility.EDITABLE;

    /** The name of a boolean setting of the same component. While that is false, this one is hidden. */
    String visibleWhen() default "";
}
