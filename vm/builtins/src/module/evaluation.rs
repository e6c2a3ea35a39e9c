//! Running linked modules in order, with top-level `await`.

use std::cell::Cell;

use caroni_bytecode::ResumeMode;
use caroni_runtime::ModuleStatus::{Evaluated, Evaluating, EvaluatingAsync, Linked};
use caroni_runtime::*;

use super::interface::{Interface, requested};
use super::linking::for_each;
use crate::promise::{self, Outcome, continuation};

/// The `async_order` of a module that is not waiting to finish.
const NOT_WAITING: u64 = 0;

#[derive(Default)]
struct AsyncEvaluationCount(Cell<u64>);

fn cycle_root<'s>(cx: &Cx<'s>, module: Local<'_, Module>) -> Local<'s, Module> {
    module.cycle_root(cx).unwrap_or_else(|| cx.root(module))
}

/// A loader, or a module that runs jobs, can ask for a module that is in the middle of a stage.
fn not_ready(cx: &mut Cx<'_>, module: Local<'_, Module>) -> Throw {
    let stage = if module.status() == Evaluating { "is being evaluated" } else { "is not linked" };
    let name = module.name(cx).as_value();
    cx.throw_error(ErrorType::Error, &format_args!("Cannot evaluate '{name}', which {stage}"))
}

/// Evaluate. The promise has settled already unless a top-level `await` is involved.
pub fn evaluate<'s>(cx: &mut Cx<'s>, module: Local<'_, Module>) -> Result<Local<'s, JsPromise>> {
    if module.status() < Linked || module.status() == Evaluating {
        return Err(not_ready(cx, module));
    }
    let module = cycle_root(cx, module);
    if let Some(promise) = module.top_level_promise(cx) {
        return Ok(promise);
    }
    let (promise, stack) = (promise::new_promise(cx)?, cx.new_list()?);
    module.set_top_level_promise(promise);
    let result = evaluate_inner(cx, module, stack);
    match cx.catch(result)? {
        Ok(()) if module.status() == Evaluated => promise::resolve(cx, promise, cx.undefined())?,
        Ok(()) => {}
        Err(error) => {
            for member in cx.raw(stack).iter().chain([cx.raw(module).as_value()]) {
                member.expect::<Module>().set_status(Evaluated);
                member.expect::<Module>().set_evaluation_error(error);
            }
            promise::reject(cx, promise, error)?;
        }
    }
    Ok(promise)
}

/// Whether evaluating a linked module would have to wait for a top-level `await`.
pub fn would_await(cx: &mut Cx<'_>, root: Local<'_, Module>) -> Result<bool> {
    let (graph, mut awaits) = (cx.new_list()?, false);
    // A module that has been reached is marked as linking, until the search is over.
    let mut reach = |cx: &mut Cx<'_>, module: Local<'_, Module>| {
        awaits |= module.status() == EvaluatingAsync;
        if module.status() == Linked {
            awaits |= Interface::of(cx, module).has_top_level_await;
            graph.push(cx, module)?;
            module.set_status(ModuleStatus::Linking);
        }
        Ok(())
    };
    let searched = reach(cx, root).and_then(|()| {
        for_each(cx, graph, |cx, module| {
            let mut requests = 0..Interface::of(cx, module).requests.len() as u32;
            requests.try_for_each(|request| reach(cx, requested(cx, module, request)))
        })
    });
    cx.raw(graph).iter().for_each(|module| module.expect::<Module>().set_status(Linked));
    searched.map(|()| awaits)
}

fn rethrow_error(cx: &Cx<'_>, module: Local<'_, Module>) -> Result<()> {
    module.evaluation_error(cx).map_or(Ok(()), |error| Err(cx.throw(error)))
}

/// InnerModuleEvaluation. Places on the stack serve as the indexes of the depth-first search.
fn evaluate_inner(
    cx: &mut Cx<'_>,
    module: Local<'_, Module>,
    stack: Local<'_, List>,
) -> Result<()> {
    let place = module.stack_index() as usize;
    match module.status() {
        Linked => cx.check_stack()?,
        EvaluatingAsync | Evaluated => return rethrow_error(cx, module),
        Evaluating if place < stack.len() && cx.raw(stack).get(place) == module => return Ok(()),
        _ => return Err(not_ready(cx, module)),
    }
    module.set_stack_index(stack.count());
    module.set_ancestor_index(stack.count());
    stack.push(cx, module)?;
    module.set_status(Evaluating);

    let interface = Interface::of(cx, module);
    for request in 0..interface.requests.len() as u32 {
        cx.scope(|cx, _| {
            let required = requested(cx, module, request);
            evaluate_inner(cx, required, stack)?;
            depend_on(cx, module, required)
        })?;
    }
    if module.pending_async_dependencies() > 0 || interface.has_top_level_await {
        let count = &cx.state::<AsyncEvaluationCount>().0;
        count.update(|count| count + 1);
        module.set_async_order(count.get());
    }
    if module.pending_async_dependencies() == 0 {
        execute(cx, module)?;
    }

    if module.ancestor_index() == module.stack_index() {
        let start = module.stack_index() as usize;
        for member in cx.raw(stack).iter().skip(start).map(Handle::expect::<Module>) {
            let is_waiting = member.async_order() != NOT_WAITING;
            member.set_status(if is_waiting { EvaluatingAsync } else { Evaluated });
            member.set_cycle_root(module);
        }
        stack.truncate(start);
    }
    Ok(())
}

/// Notes that `module` is in a cycle with `required`, or must wait for it.
fn depend_on<'s>(
    cx: &mut Cx<'s>,
    module: Local<'_, Module>,
    required: Local<'s, Module>,
) -> Result<()> {
    if required.status() == Evaluating {
        module.set_ancestor_index(module.ancestor_index().min(required.ancestor_index()));
    }
    let required = cycle_root(cx, required);
    rethrow_error(cx, required)?;
    if required.async_order() != NOT_WAITING {
        let parents = required.async_parents(cx).map_or_else(|| cx.new_list(), Ok)?;
        required.set_async_parents(parents);
        parents.push(cx, module)?;
        module.set_pending_async_dependencies(module.pending_async_dependencies() + 1);
    }
    Ok(())
}

/// ExecuteModule and ExecuteAsyncModule
fn execute(cx: &mut Cx<'_>, module: Local<'_, Module>) -> Result<()> {
    if let Some(steps) = module.evaluation_steps(cx) {
        module.clear_evaluation_steps();
        cx.call(steps, Undefined, &[module.upcast()])?;
    }
    let Some(coroutine) = module.coroutine(cx) else { return Ok(()) };
    module.clear_coroutine();
    if Interface::of(cx, module).has_top_level_await {
        let reaction = continuation!(cx, async_execution_ended, module)?;
        promise::subscribe(cx, coroutine.driver(cx).expect(), reaction)?;
    }
    cx.resume(coroutine, ResumeMode::Next, cx.undefined()).map(drop)
}

/// AsyncModuleExecutionFulfilled, or its counterpart.
fn async_execution_ended(
    cx: &mut Cx<'_>,
    module: Local<'_, Module>,
    outcome: Outcome<'_>,
) -> Result<()> {
    if let Err(error) = outcome {
        return fail_with_ancestors(cx, module, error);
    }
    if module.status() == Evaluated {
        return Ok(());
    }
    let ready = available_ancestors(cx, module)?;
    conclude(cx, module, Ok(cx.undefined()))?;
    ready.into_iter().try_for_each(|ancestor| {
        cx.scope(|cx, _| {
            if ancestor.status() == Evaluated {
                return Ok(());
            }
            let result = execute(cx, ancestor);
            match cx.catch(result)? {
                Err(error) => fail_with_ancestors(cx, ancestor, error),
                Ok(()) if Interface::of(cx, ancestor).has_top_level_await => Ok(()),
                Ok(()) => conclude(cx, ancestor, Ok(cx.undefined())),
            }
        })
    })
}

/// Ends the evaluation of a module that had to wait.
fn conclude(cx: &mut Cx<'_>, module: Local<'_, Module>, outcome: Outcome<'_>) -> Result<()> {
    module.set_status(Evaluated);
    module.set_async_order(NOT_WAITING);
    module.clear_async_parents();
    if let Err(error) = outcome {
        module.set_evaluation_error(error);
    }
    module.top_level_promise(cx).map_or(Ok(()), |promise| promise::settle(cx, promise, outcome))
}

/// GatherAvailableAncestors, in the order in which they are to run.
fn available_ancestors<'s>(
    cx: &mut Cx<'s>,
    finished: Local<'_, Module>,
) -> Result<Vec<Local<'s, Module>>> {
    let ready = cx.new_list()?;
    ready.push(cx, finished)?;
    for_each(cx, ready, |cx, module| {
        let will_await = module != finished && Interface::of(cx, module).has_top_level_await;
        let Some(parents) = module.async_parents(cx).filter(|_| !will_await) else { return Ok(()) };
        for_each(cx, parents, |cx, parent| {
            if cycle_root(cx, parent).evaluation_error(cx).is_some() {
                return Ok(());
            }
            let pending = parent.pending_async_dependencies() - 1;
            parent.set_pending_async_dependencies(pending);
            if pending == 0 { ready.push(cx, parent) } else { Ok(()) }
        })
    })?;
    let mut ancestors: Vec<Local<'_, Module>> =
        (1..ready.len()).map(|index| ready.get(cx, index).expect()).collect();
    ancestors.sort_unstable_by_key(|ancestor| ancestor.async_order());
    Ok(ancestors)
}

/// AsyncModuleExecutionRejected
fn fail_with_ancestors(cx: &mut Cx<'_>, failed: Local<'_, Module>, error: Local<'_>) -> Result<()> {
    let stack = cx.new_list()?;
    stack.push(cx, failed)?;
    while let Some(module) = stack.pop(cx).map(Handle::expect::<Module>) {
        if module.status() == Evaluated {
            continue;
        }
        if let Some(parents) = module.async_parents(cx) {
            (0..parents.len())
                .rev()
                .try_for_each(|index| stack.push(cx, parents.get(cx, index)))?;
        }
        conclude(cx, module, Err(error))?;
    }
    Ok(())
}
