package dev.replicheck.runtime;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Services;

/** Makes an entity outlive its worker: its {@link Persist} fields are saved, and it is restored from them. */
public final class PersistentEntity extends Component {
    /** Creates the component. */
    public PersistentEntity() {}

    @Override
    protected void declareServices(Services services) {
        services.incompatibleWith(PersistentEntity.class);
    }
}
