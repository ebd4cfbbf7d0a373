/**
 * What a build declares, as names and shapes without classes: how that is written down, how two builds' declarations
 * pair up, and where they conflict. Handshakes, entities, records and schema files all hold these. It uses the codec
 * package alone.
 */
@NullMarked
package dev.replicheck.runtime.internal.schema;

import org.jspecify.annotations.NullMarked;
