package dev.replicheck.runtime.internal.slice;

import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import java.util.LinkedHashMap;
import java.util.Map;

/** Refuses transforms that could not follow their parents: those in a ring, and those too deep. */
final class Ancestry {
    private static final String PARENT = "parent";

    private record Parent(String path, Origin origin) {}

    private Ancestry() {}

    static void check(ExpandedSlice slice) {
        Map<String, Parent> parents = new LinkedHashMap<>();
        for (String path : slice.paths()) {
            for (Part part : slice.parts(path).values()) {
                Value parent = part.values().get(PARENT);
                if (part.schema().type() == TransformComponent.class && parent != null && !parent.isNothing()) {
                    String name = part.prefixOf(PARENT, path)
                            + parent.text(path, "a name").strip();
                    parents.put(path, new Parent(name, parent.origin()));
                }
            }
        }
        parents.forEach((path, first) -> {
            int depth = 1;
            for (Parent parent = first; parent != null; parent = parents.get(parent.path())) {
                if (parent.path().equals(path)) {
                    throw first.origin().refuse(path + "/Transform.parent", "makes it its own ancestor");
                }
                if (depth++ > TransformComponent.MAX_DEPTH) {
                    throw first.origin()
                            .refuse(
                                    path + "/Transform.parent",
                                    "gives it more than " + TransformComponent.MAX_DEPTH + " ancestors");
                }
            }
        });
    }
}
