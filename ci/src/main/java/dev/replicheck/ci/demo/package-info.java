/** What a new user sees first. */
@NullMarked
package dev.replicheck.ci.demo;

import org.jspecify.annotations.NullMarked;
