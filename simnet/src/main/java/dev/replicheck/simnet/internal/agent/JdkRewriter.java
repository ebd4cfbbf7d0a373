package dev.replicheck.simnet.internal.agent;

import static org.objectweb.asm.Opcodes.*;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Changes one class of the JDK. Only the bodies of methods change, since the class may be loaded already. A quick scan
 * finds the few methods that need it, and the rest are copied.
 */
final class JdkRewriter {
    private static final String INITIALISER = "<clinit>()V";

    private final Hooks hooks;
    private final ClassReader reader;
    private final String name;
    private final Hooks.Site site;
    private final List<HookMethod> inBodies;
    private final boolean simulated;
    private final boolean showsHashes;
    private final boolean swallowsErrors;
    private final Set<String> toChange = new HashSet<>();

    JdkRewriter(Hooks hooks, byte[] bytes) {
        this.hooks = hooks;
        reader = new ClassReader(bytes);
        name = reader.getClassName();
        String parent = reader.getSuperName();
        site = new Hooks.Site(name, true, (sub, base) -> sub.equals(base) || (sub.equals(name) && base.equals(parent)));
        inBodies = hooks.inBodiesOf(name);
        simulated = JdkScope.isSimulated(name);
        showsHashes = JdkScope.showsHashes(name);
        swallowsErrors = JdkScope.swallowsErrors(name);
        int skipped =
                hasCodeToScan(hooks, name) ? ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES : ClassReader.SKIP_CODE;
        reader.accept(new Scan(), skipped);
    }

    /** Whether a class can need more than a change of its initialiser. */
    static boolean mayChange(Hooks hooks, String name) {
        return !hooks.inBodiesOf(name).isEmpty() || hasCodeToScan(hooks, name);
    }

    private static boolean hasCodeToScan(Hooks hooks, String name) {
        return JdkScope.isSimulated(name) || JdkScope.showsHashes(name) || hooks.reachInto(name);
    }

    boolean changes(boolean initialised) {
        return toChange.size() > (initialised && toChange.contains(INITIALISER) ? 1 : 0);
    }

    byte[] rewrite() {
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        ClassVisitor editor = new ClassVisitor(ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int flags, String method, String type, String generic, String[] thrown) {
                MethodVisitor out = super.visitMethod(flags, method, type, generic, thrown);
                return !toChange.contains(method + type)
                        ? out
                        : new MethodNode(ASM9, flags, method, type, generic, thrown) {
                            @Override
                            public void visitEnd() {
                                edit(this);
                                accept(out);
                            }
                        };
            }
        };
        reader.accept(editor, ClassReader.EXPAND_FRAMES);
        return writer.toByteArray();
    }

    private void edit(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (simulated && instruction.getOpcode() == MONITORENTER) {
                method.instructions.insertBefore(
                        instruction, Code.of(new InsnNode(DUP), Code.probeOfObject("enterJdkMonitor")));
            } else if (simulated && instruction.getOpcode() == MONITOREXIT) {
                reportExit(method, instruction);
            } else if (instruction instanceof MethodInsnNode call
                    && isHashCall(call.getOpcode(), call.owner, call.name, call.desc)) {
                Code.filterHash(method, call);
            } else {
                hooks.apply(site, method, instruction);
            }
        }
        if (swallowsErrors) {
            for (LabelNode handler : Code.handlers(method, false)) {
                Code.guardHandler(method, handler);
            }
        }
        boolean outside = method.name.equals("<clinit>");
        // Backwards, since each goes in ahead of those before it.
        for (int i = inBodies.size() - 1; i >= 0; i--) {
            HookMethod hook = inBodies.get(i);
            if (hook.matches(method.access, method.name, method.desc)) {
                outside |= hook.at == Hook.At.OUTSIDE;
                insert(hook, method);
            }
        }
        if (outside) {
            Code.around(method, Code.of(Code.probe("goOutside")), "comeInside");
        }
        if (simulated && (method.access & ACC_SYNCHRONIZED) != 0) {
            InsnList enter = Code.of(Code.monitorOf(name, method), Code.probeOfObject("enterJdkMonitor"));
            Code.around(method, enter, "exitInnermostMonitor");
        }
    }

    /** The call must lie outside the range whose handler releases the monitor, or the JITs refuse the method. */
    private static void reportExit(MethodNode method, AbstractInsnNode exit) {
        LabelNode end = new LabelNode();
        for (AbstractInsnNode next = exit.getNext(); next != null && next.getOpcode() < 0; next = next.getNext()) {
            for (TryCatchBlockNode block : method.tryCatchBlocks) {
                if (block.end == next && block.type == null) {
                    block.end = end;
                }
            }
        }
        method.instructions.insert(exit, Code.of(end, Code.probe("exitInnermostMonitor")));
    }

    private void insert(HookMethod hook, MethodNode method) {
        Type result = Type.getReturnType(method.desc);
        if (hook.at == Hook.At.BEFORE) {
            method.instructions.insert(call(hook, method, hook.name, hook.descriptor));
        } else if (hook.at == Hook.At.AFTER) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (Code.isReturn(instruction)) {
                    InsnList code = call(hook, method, hook.name, hook.descriptor);
                    code.add(Code.cast(hook.result, hook.parameters.length == 0 ? hook.result : result));
                    method.instructions.insertBefore(instruction, code);
                }
            }
        } else if (hook.at == Hook.At.INSTEAD) {
            LabelNode body = new LabelNode();
            InsnList code = call(hook, method, hook.testName(), hook.testDescriptor());
            code.add(new JumpInsnNode(IFEQ, body));
            code.add(call(hook, method, hook.name, hook.descriptor));
            code.add(Code.cast(hook.result, result));
            // The body may begin with a frame of its own, and two cannot share an instruction.
            code.add(Code.of(new InsnNode(result.getOpcode(IRETURN)), body, firstFrame(method), new InsnNode(NOP)));
            method.instructions.insert(code);
        }
    }

    /** Passes what the hook takes. A result that it filters is on the stack already. */
    private static InsnList call(HookMethod hook, MethodNode method, String probe, String descriptor) {
        MethodNode call = new MethodNode();
        GeneratorAdapter code = new GeneratorAdapter(call, method.access, method.name, method.desc);
        int wanted = hook.parameters.length - (hook.at == Hook.At.AFTER && !method.desc.endsWith(")V") ? 1 : 0);
        if (wanted > 0 && hook.takesReceiver(method.access)) {
            code.loadThis();
            wanted--;
        }
        code.loadArgs(0, wanted);
        Code.probe(probe, descriptor).accept(code);
        return call.instructions;
    }

    private FrameNode firstFrame(MethodNode method) {
        List<Object> locals = new AnalyzerAdapter(name, method.access, method.name, method.desc, null).locals;
        // A frame lists a long or a double once.
        locals.removeAll(List.of(TOP));
        return new FrameNode(F_NEW, locals.size(), locals.toArray(), 0, new Object[0]);
    }

    private boolean isHashCall(int opcode, String owner, String method, String descriptor) {
        return showsHashes
                && (opcode == INVOKESTATIC || owner.equals("java/lang/Object"))
                && Code.isHashCall(opcode, owner, method, descriptor);
    }

    private final class Scan extends ClassVisitor {
        Scan() {
            super(ASM9);
        }

        @Override
        public @Nullable MethodVisitor visitMethod(
                int flags, String method, String type, String generic, String[] thrown) {
            if ((flags & (ACC_NATIVE | ACC_ABSTRACT)) != 0) {
                return null;
            }
            boolean known = method.equals("<clinit>") || (simulated && (flags & ACC_SYNCHRONIZED) != 0);
            for (HookMethod hook : inBodies) {
                known |= hook.matches(flags, method, type);
            }
            MethodScan scan = new MethodScan(method, type);
            scan.changesIf(known);
            return known ? null : scan;
        }
    }

    private final class MethodScan extends MethodVisitor {
        private final String method;
        private final String type;

        MethodScan(String method, String type) {
            super(ASM9);
            this.method = method;
            this.type = type;
        }

        void changesIf(boolean found) {
            if (found) {
                toChange.add(method + type);
            }
        }

        @Override
        public void visitInsn(int opcode) {
            changesIf(simulated && opcode == MONITORENTER);
        }

        @Override
        public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String caught) {
            changesIf(swallowsErrors && Code.catchesErrors(caught));
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String field, String descriptor) {
            changesIf(hooks.onField(site, opcode, owner, field) != null);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String called, String descriptor, boolean inInterface) {
            changesIf(isHashCall(opcode, owner, called, descriptor)
                    || hooks.redirectOf(site, opcode, owner, called, descriptor) != null);
        }

        @Override
        public void visitInvokeDynamicInsn(String called, String descriptor, Handle bootstrap, Object... arguments) {
            changesIf(hooks.redirectOfReference(site, bootstrap, arguments) != null);
        }
    }
}
