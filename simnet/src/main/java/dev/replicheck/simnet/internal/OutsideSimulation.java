package dev.replicheck.simnet.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Exempts code that no simulated run depends on from the ban on wall clocks, unseeded randomness and threads. */
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.FIELD})
public @interface OutsideSimulation {
    /** Why this code may use them. */
    String value();
}
