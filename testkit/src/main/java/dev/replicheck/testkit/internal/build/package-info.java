/**
 * What Replicheck learns of a user's build: its tool, its environment, its libraries' versions and its class files.
 */
@NullMarked
package dev.replicheck.testkit.internal.build;

import org.jspecify.annotations.NullMarked;
