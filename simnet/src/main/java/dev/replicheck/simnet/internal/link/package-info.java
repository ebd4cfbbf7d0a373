/**
 * What lies beneath the processes: links, and the streams and datagrams that cross them. Uses the kernel, and
 * Netty only for buffers and for the decoders of rules.
 */
@NullMarked
package dev.replicheck.simnet.internal.link;

import org.jspecify.annotations.NullMarked;
