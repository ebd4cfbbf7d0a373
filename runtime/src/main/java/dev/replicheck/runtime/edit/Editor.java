package dev.replicheck.runtime.edit;

import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.slice.Definition;
import dev.replicheck.runtime.internal.slice.ExpandedSlice;
import dev.replicheck.runtime.internal.slice.Expansion;
import dev.replicheck.runtime.internal.slice.Library;
import dev.replicheck.runtime.internal.slice.SliceNames;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.SliceLibrary;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Edits the slices of a library, with one history of undo and redo. An edit to a base shows at once in every slice built
 * on it. One that would break any slice that this editor has open is refused, and changes nothing. Files change only
 * in {@link #save}.
 */
public final class Editor {
    /** The most steps that can be undone. */
    public static final int MAX_UNDO_STEPS = 1_000;

    private final Library library;
    private final Deque<Step> past = new ArrayDeque<>();
    private final Deque<Step> future = new ArrayDeque<>();
    /** Each file as first read: what an undo goes back to, even after a save. */
    private final Map<String, Definition> opened = new LinkedHashMap<>();
    /** Each file as last read or saved. */
    private final Map<String, Definition> onDisk = new HashMap<>();

    private Map<String, Definition> edited = Map.of();
    private boolean inBatch;

    /** Creates an editor that has nothing open. */
    public Editor(SliceLibrary library) {
        if (!(library instanceof Library own)) {
            throw new IllegalArgumentException("Use a SliceLibrary from its own factories, not a mock or a wrapper");
        }
        this.library = own;
    }

    /** Opens a slice of the library, and those that it is built on. */
    public EditedSlice open(String name) {
        String slice = SliceNames.slice(name, Origin.NONE);
        Set<String> before = new HashSet<>(opened.keySet());
        try {
            expand(definition(slice, Origin.NONE));
        } catch (InvalidDataException e) {
            // Otherwise a broken slice would stay open, and refuse every edit to the others.
            opened.keySet().retainAll(before);
            throw e;
        }
        return new EditedSlice(this, slice);
    }

    /** Starts an empty slice, as a step that can be undone. */
    public EditedSlice create(String name, Format format) {
        String slice = SliceNames.slice(name, Origin.NONE);
        if (edited.containsKey(slice) || library.find(slice, Origin.NONE).isPresent()) {
            throw Origin.NONE.refuse("", "the slice '" + slice + "' already exists");
        }
        commit("create " + slice, new Definition(slice, format, Map.of(), Map.of()));
        return new EditedSlice(this, slice);
    }

    /** Runs edits as one step. If they throw, none of them is kept. A batch inside a batch is part of the outer one. */
    public void batch(String label, Runnable edits) {
        Map<String, Definition> before = edited;
        boolean outermost = !inBatch;
        boolean completed = false;
        inBatch = true;
        try {
            edits.run();
            completed = true;
        } finally {
            inBatch = !outermost;
            if (!completed) {
                edited = before;
            }
        }
        if (outermost && edited != before) {
            future.clear();
            past.push(new Step(label, before));
            if (past.size() > MAX_UNDO_STEPS) {
                past.removeLast();
            }
        }
    }

    /** Takes back the last step, and returns whether there was one. */
    public boolean undo() {
        requireNoBatch("undo");
        return step(past, future);
    }

    /** Repeats the last undone step, and returns whether there was one. A new edit drops all such steps. */
    public boolean redo() {
        requireNoBatch("redo");
        return step(future, past);
    }

    /** Returns the label of the step that {@link #undo} would take back. */
    public Optional<String> nextUndo() {
        return Optional.ofNullable(past.peek()).map(Step::label);
    }

    /** Returns the label of the step that {@link #redo} would repeat. */
    public Optional<String> nextRedo() {
        return Optional.ofNullable(future.peek()).map(Step::label);
    }

    /** Returns the names of the slices that differ from their files. */
    public List<String> unsaved() {
        return all().values().stream()
                .filter(definition -> !definition.saysTheSameAs(onDisk.get(definition.name())))
                .map(Definition::name)
                .toList();
    }

    /**
     * Writes each unsaved slice in its format. Each file is replaced whole or not at all, and loses its comments.
     *
     * @throws IllegalStateException if the library is not a folder, or another program has changed one of the files
     */
    public void save() {
        requireNoBatch("save");
        Path folder = library.folder();
        if (folder == null) {
            throw new IllegalStateException("Only a library in a folder can be saved; use Slice.save for this one");
        }
        for (String name : unsaved()) {
            Optional<Definition> found = library.find(name, Origin.NONE);
            if (found.isPresent() && !found.get().saysTheSameAs(onDisk.get(name))) {
                throw new IllegalStateException("Nothing was saved: the file of '" + name + "' has changed since it was"
                        + " opened. Use Slice.save to write over it, or to keep a copy elsewhere");
            }
        }
        for (String name : unsaved()) {
            Definition definition = definition(name, Origin.NONE);
            expand(definition).save(folder.resolve(library.fileOf(definition)));
            onDisk.put(name, definition);
        }
    }

    ComponentTypes types() {
        return library.types();
    }

    Definition definition(String name, Origin origin) {
        Definition definition = edited.getOrDefault(name, opened.get(name));
        if (definition == null) {
            definition = library.read(name, origin);
            opened.put(name, definition);
            onDisk.put(name, definition);
        }
        return definition;
    }

    ExpandedSlice expand(Definition definition) {
        return Expansion.of(library.types(), definition, this::definition);
    }

    void commit(String label, Definition changed) {
        if (changed.saysTheSameAs(all().get(changed.name()))) {
            return;
        }
        batch(label, () -> {
            Map<String, Definition> next = new LinkedHashMap<>(edited);
            next.put(changed.name(), changed);
            edited = next;
            withDependants(changed).forEach(this::expand);
        });
    }

    /** Returns {@code base} and every open slice that is built on it. */
    private List<Definition> withDependants(Definition base) {
        List<Definition> found = new ArrayList<>(List.of(base));
        Map<String, Definition> others = all();
        others.remove(base.name());
        for (int i = 0; i < found.size(); i++) {
            String name = found.get(i).name();
            for (Definition other : List.copyOf(others.values())) {
                if (other.instances().values().stream()
                        .anyMatch(instance -> instance.slice().equals(name))) {
                    found.add(other);
                    others.remove(other.name());
                }
            }
        }
        return found;
    }

    private Map<String, Definition> all() {
        Map<String, Definition> all = new LinkedHashMap<>(opened);
        all.putAll(edited);
        return all;
    }

    private boolean step(Deque<Step> from, Deque<Step> to) {
        Step step = from.poll();
        if (step != null) {
            to.push(new Step(step.label(), edited));
            edited = step.state();
        }
        return step != null;
    }

    private void requireNoBatch(String verb) {
        if (inBatch) {
            throw new IllegalStateException("Cannot " + verb + " inside a batch");
        }
    }

    /** A state that undo or redo goes back to. States are immutable, so a step costs only what it changed. */
    private record Step(String label, Map<String, Definition> state) {}
}
