package dev.replicheck.testkit.internal.recording;

import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.recording.CopyNote.Act;
import dev.replicheck.testkit.internal.recording.CopyNote.KeyChange;
import dev.replicheck.testkit.internal.recording.CopyNote.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What each copy holds after the notes so far. Its size follows the state of the world, not the length of the run. */
final class CopyStates {
    private static final class State {
        final Map<String, KeyChange> values = new TreeMap<>();
        Role role = Role.PROXY;

        @Nullable
        Version version;

        List<String> hidden = List.of();

        TraceEvent.Note asNote(String entity, @Nullable String host) {
            CopyNote whole = new CopyNote(Act.BEGAN, role, version, List.copyOf(values.values()), hidden);
            return new TraceEvent.Note(0, host, Act.BEGAN.kind(), entity, null, "", whole);
        }
    }

    private final Map<String, Map<String, State>> byEntityAndHost = new HashMap<>();

    /** What an authority held when it ceased to be one, which the copies are compared with until there is another. */
    private final Map<String, TraceEvent.Note> lastAccepted = new HashMap<>();

    void apply(TraceEvent.Note note) {
        String entity = note.entity();
        if (entity == null || note.host() == null || !(note.attachment() instanceof CopyNote copy)) {
            return;
        }
        Map<String, State> copies = byEntityAndHost.computeIfAbsent(entity, it -> new LinkedHashMap<>());
        State state = copies.computeIfAbsent(note.host(), it -> new State());
        if (copy.role() == Role.AUTHORITY) {
            lastAccepted.remove(entity);
        } else if (state.role == Role.AUTHORITY) {
            lastAccepted.put(entity, state.asNote(entity, null));
        }
        state.role = copy.role();
        state.version = copy.version() == null ? state.version : copy.version();
        state.hidden = copy.hidden();
        for (KeyChange change : copy.changes()) {
            state.values.compute(change.key(), (key, old) -> change.value() == null ? null : change);
        }
        if (copy.role() == Role.GONE) {
            copies.remove(note.host());
        }
        if (copies.isEmpty()) {
            byEntityAndHost.remove(entity);
            lastAccepted.remove(entity);
        }
    }

    /** One note for each copy, with all that it holds. Before them, a note of no host gives what was last accepted. */
    List<TraceEvent.Note> of(String entity) {
        List<TraceEvent.Note> notes = new ArrayList<>();
        if (lastAccepted.containsKey(entity)) {
            notes.add(lastAccepted.get(entity));
        }
        byEntityAndHost.getOrDefault(entity, Map.of()).forEach((host, state) -> notes.add(state.asNote(entity, host)));
        return notes;
    }
}
