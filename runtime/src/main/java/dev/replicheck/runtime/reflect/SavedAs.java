package dev.replicheck.runtime.reflect;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names a component in files, in records and to other builds; or a type with its own codec in the last two. Without it, the name is the class's simple name. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface SavedAs {
    /** The name: a capital letter, then letters, digits and underscores. */
    String value();

    /** Names under which older files hold the component. */
    String[] formerly() default {};
}
