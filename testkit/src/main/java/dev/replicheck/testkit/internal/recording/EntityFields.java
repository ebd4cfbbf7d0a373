package dev.replicheck.testkit.internal.recording;

import dev.replicheck.simnet.internal.trace.Trace;
import java.util.List;

/**
 * What an entity's keys do not tell about its fields.
 *
 * @param maps the fields that have no key while they are empty
 * @param loose those that travel apart from its versions, and so may lag or stay a little off
 */
public record EntityFields(List<String> maps, List<String> loose) {
    public void noteIn(Trace trace, String entity) {
        trace.note(null, "fields", entity, null, "has its fields declared", this);
    }
}
