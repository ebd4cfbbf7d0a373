package dev.replicheck.runtime.reflect;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Checks a setting with code of your own, after its range and length. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.RECORD_COMPONENT})
public @interface Validate {
    /** A validator for the field's type, with a constructor that takes no arguments. */
    Class<? extends Validator<?>> value();
}
