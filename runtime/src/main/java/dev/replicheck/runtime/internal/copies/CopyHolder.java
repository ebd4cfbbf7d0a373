package dev.replicheck.runtime.internal.copies;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.CopyView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node whose copies can be looked at. */
public interface CopyHolder {
    @Nullable
    CopyView copy(EntityId id);

    List<CopyView> copies();
}
