package dev.replicheck.testkit.internal.invariant;

import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.recording.CopyNote;
import dev.replicheck.testkit.internal.recording.CopyNote.Act;
import dev.replicheck.testkit.internal.recording.CopyNote.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Notes what happens to an entity in a recorded trace, for stories and the timeline. Other runs have none. */
final class CopyNarrator {
    private final Trace trace;
    private final CheckedEntity checked;
    private final Map<String, List<Change>> unpublished = new TreeMap<>();

    CopyNarrator(Trace trace, CheckedEntity checked) {
        this.trace = trace;
        this.checked = checked;
    }

    void note(Copy copy, Act act, @Nullable Version version, List<Change> changes) {
        if (act == Act.WROTE || act == Act.GAINED) {
            unpublished.computeIfAbsent(copy.node(), node -> new ArrayList<>()).addAll(changes);
        }
        List<Change> sent = act == Act.PUBLISHED ? unpublished.remove(copy.node()) : null;
        List<CopyNote.KeyChange> texts = texts(sent == null ? changes : sent);
        String name = checked.name();
        String text = switch (act) {
            case BEGAN -> "began a copy of " + name;
            case WROTE -> name + "." + texts.get(0);
            case PUBLISHED, APPLIED -> name + " " + version + summary(texts);
            case GAINED -> "gained authority over " + name + " at " + version;
            case LOST -> "lost authority over " + name;
            case DROPPED -> "dropped its copy of " + name;
        };
        Role role = act == Act.GAINED || copy.isAuthority() ? Role.AUTHORITY : Role.PROXY;
        CopyNote note = new CopyNote(act, role, version, texts, checked.audiences.hiddenFrom(copy));
        trace.note(copy.node(), act.kind(), name, null, text, note);
    }

    void dropped(Copy copy, String why) {
        unpublished.remove(copy.node());
        CopyNote note = new CopyNote(Act.DROPPED, Role.GONE, null, List.of(), List.of());
        String text = ("dropped its copy of " + checked.name() + " " + why).strip();
        trace.note(copy.node(), Act.DROPPED.kind(), checked.name(), null, text, note);
    }

    /** Each key once with its last value, sorted, since a layer may report them in any order. */
    private List<CopyNote.KeyChange> texts(List<Change> changes) {
        Map<String, CopyNote.KeyChange> byKey = new TreeMap<>();
        for (Change change : changes) {
            String key = change.key().toString();
            byKey.put(
                    key,
                    new CopyNote.KeyChange(
                            key, change.to() == null ? null : change.key().text(change.to())));
        }
        return List.copyOf(byKey.values());
    }

    private static String summary(List<CopyNote.KeyChange> changes) {
        return changes.isEmpty()
                ? ""
                : ": " + changes.get(0) + (changes.size() == 1 ? "" : " and " + (changes.size() - 1) + " more");
    }
}
