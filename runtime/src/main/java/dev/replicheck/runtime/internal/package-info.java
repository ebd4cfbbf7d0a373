/** Not API: anything below this package may change in any release. */
@NullMarked
package dev.replicheck.runtime.internal;

import org.jspecify.annotations.NullMarked;
