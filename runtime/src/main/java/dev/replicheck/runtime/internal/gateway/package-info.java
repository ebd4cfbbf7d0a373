/** The gateway: it caches entities as bytes, knows no game types, and sends each client what that client may see. */
@NullMarked
package dev.replicheck.runtime.internal.gateway;

import org.jspecify.annotations.NullMarked;
