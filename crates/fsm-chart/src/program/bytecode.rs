//! Guards and actions as flat instructions, for the interpreter.
//!
//! Values are their [bits](Value::to_bits). Each instruction works on one accumulator, and what is
//! needed later waits in a local.

use crate::model::{
    Action, Arithmetic, Body, Builtin, Comparison, Expr, ExprKind, Queue, StepValue,
};
use crate::{Chart, EventId, FnId, Occasion, RowId, StateId, Type, Value, VarId};

pub type Bytecode = Box<[Instruction]>;

#[derive(Clone, Copy, Debug)]
// A plain tag is quicker to read than one hidden in a niche.
#[repr(u8)]
pub enum Instruction {
    /// Loads whether an integer variable is from a minimum to so much more, as most guards ask.
    VarInRange(VarId, i32, u32),
    /// Adds to an `i32` variable, as most assignments do.
    AddToVar(VarId, i32),
    /// Calls the host with this many of the pushed arguments.
    Call(FnId, u32),
    /// The same, and loads its answer.
    Ask(FnId, u32, Type),
    Load(Operand),
    LoadIsActive(StateId),
    LoadElapsed(StateId),
    /// Loads whether the guard of a `for` has held for long enough.
    LoadCountReached(RowId),
    LoadStep(StepValue),
    /// Has a state choose, and loads whether it is to move.
    Choose(StateId, Occasion),
    Not,
    Negate(Type),
    Cast {
        from: Type,
        to: Type,
    },
    Arithmetic(Arithmetic, Type, Operand),
    Compare(Comparison, Type, Operand),
    /// Its arguments are this local and the next ones.
    Builtin(Builtin, Type, u32),
    StoreVar(VarId),
    StoreLocal(u32),
    PushArgument(Type),
    /// Skips this many instructions.
    Jump(u32),
    /// Runs the one of this many next instructions that the accumulator counts to, which is a `Load`.
    Select(u32),
    /// Jumps if the accumulator is this.
    JumpIf(bool, u32),
    /// Queues an event, with the pushed arguments as its payload.
    Post(Queue, EventId),
    /// The same, after as many ticks as the accumulator says.
    Delay(EventId),
    Cancel(EventId),
    /// Holds the event that is being offered, and loads whether it is new.
    Hold(EventId),
    /// Has a held event dropped after as many ticks as the accumulator says.
    Expire(EventId),
    ResetCount(RowId),
    /// Notes the accumulator as the value of this part of a [traced](Compiler::trace) guard.
    Trace(u32),
}

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Constant(u64),
    Var(VarId),
    Local(u32),
    Payload(u32),
}

pub struct Compiler<'a> {
    chart: &'a Chart,
    code: Vec<Instruction>,
    next_local: u32,
    /// How many locals all that it has compiled needs.
    pub locals: usize,
    /// While tracing, the expressions that [`Instruction::Trace`] counts.
    parts: Option<Vec<&'a Expr>>,
}

impl<'a> Compiler<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let locals = chart.locals;
        Self { chart, code: Vec::new(), next_local: locals as u32, locals, parts: None }
    }

    /// Code that leaves the value of `expr` in the accumulator.
    pub fn expr(&mut self, expr: &'a Expr) -> Bytecode {
        self.load(expr);
        self.code.drain(..).collect()
    }

    /// As [`expr`](Self::expr), but the code notes the value of each of the parts that are returned.
    pub fn trace(&mut self, expr: &'a Expr) -> (Bytecode, Vec<&'a Expr>) {
        self.parts = Some(Vec::new());
        (self.expr(expr), self.parts.take().unwrap_or_default())
    }

    pub fn block(&mut self, actions: &'a [Action]) -> Bytecode {
        actions.iter().for_each(|action| self.action(action));
        self.code.drain(..).collect()
    }

    fn action(&mut self, action: &'a Action) {
        let last = match action {
            Action::SetVar(var, value) => match increment(*var, value) {
                Some(step) => Instruction::AddToVar(*var, step),
                None => {
                    self.load(value);
                    Instruction::StoreVar(*var)
                }
            },
            Action::Let(local, value) | Action::SetLocal(local, value) => {
                self.load(value);
                Instruction::StoreLocal(*local as u32)
            }
            Action::Call(function, args) => self.call(*function, args),
            Action::If(branches, otherwise) => {
                return self.choose(branches, otherwise, |this, actions| {
                    actions.iter().for_each(|it| this.action(it));
                });
            }
            Action::Post(queue, event, payload) => {
                self.push(payload);
                Instruction::Post(*queue, *event)
            }
            Action::Delay(event, payload, delay) => {
                self.push(payload);
                self.load(delay);
                Instruction::Delay(*event)
            }
            Action::Cancel(event) => Instruction::Cancel(*event),
            Action::Hold(event, None) => Instruction::Hold(*event),
            Action::Hold(event, Some(ticks)) => {
                self.code.push(Instruction::Hold(*event));
                let to_end = self.jump(Instruction::JumpIf(false, 0));
                self.load(ticks);
                self.code.push(Instruction::Expire(*event));
                return self.patch(to_end);
            }
            Action::Inline(body, args) => return self.inline(body, args),
        };
        self.code.push(last);
    }

    /// The `code` of the first branch whose condition holds.
    fn choose<T>(
        &mut self,
        branches: &'a [(Expr, T)],
        otherwise: &'a T,
        code: fn(&mut Self, &'a T),
    ) {
        let mut to_end = Vec::new();
        for (condition, branch) in branches {
            self.load(condition);
            let to_next = self.jump(Instruction::JumpIf(false, 0));
            code(self, branch);
            to_end.push(self.jump(Instruction::Jump(0)));
            self.patch(to_next);
        }
        code(self, otherwise);
        to_end.into_iter().for_each(|jump| self.patch(jump));
    }

    fn inline(&mut self, body: &'a Body, args: &'a [Expr]) {
        // A later argument may call the same function.
        let first = self.spill_all(args);
        for at in 0..args.len() as u32 {
            let param = body.first_local as u32 + at;
            self.code.extend([
                Instruction::Load(Operand::Local(first + at)),
                Instruction::StoreLocal(param),
            ]);
        }
        body.actions.iter().for_each(|action| self.action(action));
        body.result.iter().for_each(|result| self.load(result));
    }

    /// Leaves `args` in locals for the next instructions to read, and gives the first.
    fn spill_all(&mut self, args: &'a [Expr]) -> u32 {
        let first = self.next_local;
        for arg in args {
            self.load(arg);
            self.spill();
        }
        self.next_local = first;
        first
    }

    fn load(&mut self, expr: &'a Expr) {
        if let Some(operand) = operand(expr) {
            self.code.push(Instruction::Load(operand));
        } else if let Some(test) = range_test(expr).filter(|_| self.parts.is_none()) {
            self.code.push(test);
        } else {
            self.compute(expr);
        }
        if let Some(parts) = &mut self.parts {
            self.code.push(Instruction::Trace(parts.len() as u32));
            parts.push(expr);
        }
    }

    fn compute(&mut self, expr: &'a Expr) {
        let last = match &expr.kind {
            ExprKind::In(state) => Instruction::LoadIsActive(*state),
            ExprKind::Step(value) => Instruction::LoadStep(*value),
            ExprKind::Choose(state, occasion) => Instruction::Choose(*state, *occasion),
            ExprKind::Elapsed(state) => Instruction::LoadElapsed(*state),
            ExprKind::Call(function, args) => self.call(*function, args),
            ExprKind::Not(operand) => {
                self.load(operand);
                Instruction::Not
            }
            ExprKind::Negate(operand) => {
                self.load(operand);
                Instruction::Negate(expr.ty)
            }
            ExprKind::Cast(operand, types) => {
                self.load(operand);
                let steps = [&operand.ty].into_iter().chain(types).zip(types);
                return self.code.extend(steps.map(|(&from, &to)| Instruction::Cast { from, to }));
            }
            ExprKind::Compare(op, left, right) => {
                self.load(left);
                Instruction::Compare(*op, left.ty, self.right_operand(right))
            }
            ExprKind::Arithmetic(first, rest) => {
                self.load(first);
                for (op, right) in rest {
                    let right = self.right_operand(right);
                    self.code.push(Instruction::Arithmetic(*op, expr.ty, right));
                }
                return;
            }
            ExprKind::All(operands) => return self.short_circuit(false, operands),
            ExprKind::Any(operands) => return self.short_circuit(true, operands),
            ExprKind::Builtin(builtin, args) => {
                Instruction::Builtin(*builtin, expr.ty, self.spill_all(args))
            }
            ExprKind::ByPreset(values) => {
                let preset = self.chart.preset_var.map_or(Operand::Constant(0), Operand::Var);
                self.code
                    .extend([Instruction::Load(preset), Instruction::Select(values.len() as u32)]);
                let loads =
                    values.iter().map(|it| Instruction::Load(Operand::Constant(it.to_bits())));
                return self.code.extend(loads);
            }
            ExprKind::If(branches, otherwise) => {
                return self.choose(branches, otherwise, Self::load);
            }
            ExprKind::Inline(body, args) => return self.inline(body, args),
            ExprKind::Value(_) | ExprKind::Var(_) | ExprKind::Local(_) | ExprKind::Param(_) => {
                unreachable!("it is an operand")
            }
        };
        self.code.push(last);
    }

    /// Makes `right` ready for the next instruction, and keeps the accumulator.
    fn right_operand(&mut self, right: &'a Expr) -> Operand {
        match operand(right) {
            Some(operand) if self.parts.is_none() => operand,
            _ => {
                let left = self.spill();
                self.load(right);
                let right = self.spill();
                self.code.push(Instruction::Load(Operand::Local(left)));
                self.next_local = left;
                Operand::Local(right)
            }
        }
    }

    /// Stores the accumulator in a new local.
    fn spill(&mut self) -> u32 {
        self.code.push(Instruction::StoreLocal(self.next_local));
        self.next_local += 1;
        self.locals = self.locals.max(self.next_local as usize);
        self.next_local - 1
    }

    /// Loads `operands` in turn, as far as the first that is `decisive`.
    fn short_circuit(&mut self, decisive: bool, operands: &'a [Expr]) {
        let mut to_end = Vec::new();
        for (at, operand) in operands.iter().enumerate() {
            if at > 0 {
                to_end.push(self.jump(Instruction::JumpIf(decisive, 0)));
            }
            self.load(operand);
        }
        to_end.into_iter().for_each(|jump| self.patch(jump));
    }

    fn call(&mut self, function: FnId, args: &'a [Expr]) -> Instruction {
        self.push(args);
        match self.chart[function].result {
            Some(ty) => Instruction::Ask(function, args.len() as u32, ty),
            None => Instruction::Call(function, args.len() as u32),
        }
    }

    fn push(&mut self, args: &'a [Expr]) {
        for arg in args {
            self.load(arg);
            self.code.push(Instruction::PushArgument(arg.ty));
        }
    }

    fn jump(&mut self, jump: Instruction) -> usize {
        self.code.push(jump);
        self.code.len() - 1
    }

    /// Has the jump at `at` lead to the next instruction that is added.
    fn patch(&mut self, at: usize) {
        let skipped = (self.code.len() - at - 1) as u32;
        if let Instruction::Jump(length) | Instruction::JumpIf(_, length) = &mut self.code[at] {
            *length = skipped;
        }
    }
}

fn operand(expr: &Expr) -> Option<Operand> {
    match expr.kind {
        ExprKind::Value(value) => Some(Operand::Constant(value.to_bits())),
        ExprKind::Var(var) => Some(Operand::Var(var)),
        ExprKind::Local(local) => Some(Operand::Local(local as u32)),
        ExprKind::Param(index) => Some(Operand::Payload(index as u32)),
        _ => None,
    }
}

/// For a comparison of an integer variable with a constant.
fn range_test(expr: &Expr) -> Option<Instruction> {
    let ExprKind::Compare(op, left, right) = &expr.kind else { return None };
    let (ExprKind::Var(var), Type::I32 | Type::Enum(_)) = (&left.kind, left.ty) else {
        return None;
    };
    let bound = right.constant()?.to_bits() as i32;
    let (min, max) = match op {
        Comparison::Eq => (bound, bound),
        Comparison::Lt => (i32::MIN, bound.checked_sub(1)?),
        Comparison::Le => (i32::MIN, bound),
        Comparison::Gt => (bound.checked_add(1)?, i32::MAX),
        Comparison::Ge => (bound, i32::MAX),
        Comparison::Ne => return None,
    };
    Some(Instruction::VarInRange(*var, min, max.abs_diff(min)))
}

/// What is added to `var`, if `value` is that `i32` plus or minus a constant.
fn increment(var: VarId, value: &Expr) -> Option<i32> {
    let ExprKind::Arithmetic(first, rest) = &value.kind else { return None };
    let ([(op, step)], true) = (&rest[..], first.kind == ExprKind::Var(var)) else { return None };
    match (op, step.constant()?) {
        (Arithmetic::Add, Value::I32(step)) => Some(step),
        (Arithmetic::Sub, Value::I32(step)) => step.checked_neg(),
        _ => None,
    }
}
