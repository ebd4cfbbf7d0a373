/** Editing slices with undo and redo, and cloning entities. Uses slices and reflection, and no network. */
@NullMarked
package dev.replicheck.runtime.edit;

import org.jspecify.annotations.NullMarked;
