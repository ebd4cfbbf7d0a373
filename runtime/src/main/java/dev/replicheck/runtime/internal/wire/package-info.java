/**
 * The messages between nodes and their bytes. It knows no game types: field values are opaque here. It uses the codec
 * packages and no Netty.
 */
@NullMarked
package dev.replicheck.runtime.internal.wire;

import org.jspecify.annotations.NullMarked;
