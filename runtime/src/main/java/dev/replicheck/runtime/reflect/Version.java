package dev.replicheck.runtime.reflect;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives a component's settings and saved fields a version. A class without it, and a file that states none, are at version 1. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Version {
    /** The current version. */
    int value();

    /** Upgrades older files. It needs a constructor that takes no arguments. */
    Class<? extends Converter> converter();
}
