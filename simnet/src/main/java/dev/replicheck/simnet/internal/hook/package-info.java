/** What the JDK does differently on a program's thread, apart from sockets and files. Each class is one concern. */
@NullMarked
package dev.replicheck.simnet.internal.hook;

import org.jspecify.annotations.NullMarked;
