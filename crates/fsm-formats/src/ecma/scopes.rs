//! What each name stands for. A constant is worked out when it is first used.

use std::collections::HashMap;

use oxc_ast::ast::{
    BindingPattern, Declaration, FormalParameters, ImportDeclarationSpecifier, PropertyKey,
    Statement, TSEnumDeclaration, VariableDeclarator,
};

use super::{Evaluator, Expr, Kind, Property, Value, span};

#[derive(Clone, Copy)]
pub struct ScopeId(usize);

pub(super) struct Scope<'a> {
    parent: Option<ScopeId>,
    names: HashMap<&'a str, Binding<'a>>,
}

#[derive(Clone)]
enum Binding<'a> {
    Known(Value<'a>),
    Variable(&'a VariableDeclarator<'a>),
    Enum(&'a TSEnumDeclaration<'a>),
}

impl<'a> Evaluator<'a> {
    pub fn add_scope(&mut self, parent: Option<ScopeId>) -> ScopeId {
        self.scopes.push(Scope { parent, names: HashMap::new() });
        ScopeId(self.scopes.len() - 1)
    }

    pub(super) fn define(&mut self, scope: ScopeId, name: &'a str, value: Value<'a>) {
        self.scopes[scope.0].names.insert(name, Binding::Known(value));
    }

    /// For a function whose arguments are not known.
    pub fn declare_params(&mut self, scope: ScopeId, params: &'a FormalParameters<'a>) {
        for param in &params.items {
            self.bind(scope, &param.pattern, &Value::new(Kind::Unknown, span(param.span)));
        }
    }

    pub fn declare_all(&mut self, scope: ScopeId, statements: &'a [Statement<'a>]) {
        self.spend(statements.len());
        for statement in statements {
            match statement {
                Statement::ExportDeclaration(export) => self.declare(scope, &export.declaration),
                Statement::ImportDeclaration(import) => {
                    for specifier in import.specifiers.iter().flatten() {
                        let local = specifier.local();
                        let name = match specifier {
                            ImportDeclarationSpecifier::ImportSpecifier(it) => {
                                it.imported.name().as_str()
                            }
                            _ => local.name.as_str(),
                        };
                        self.define(
                            scope,
                            local.name.as_str(),
                            Value::new(Kind::Foreign(name), span(local.span)),
                        );
                    }
                }
                _ => statement.as_declaration().into_iter().for_each(|it| self.declare(scope, it)),
            }
        }
    }

    fn declare(&mut self, scope: ScopeId, declaration: &'a Declaration<'a>) {
        match declaration {
            Declaration::VariableDeclaration(variables) => {
                for declarator in &variables.declarations {
                    for id in declarator.id.get_binding_identifiers() {
                        self.scopes[scope.0]
                            .names
                            .insert(id.name.as_str(), Binding::Variable(declarator));
                    }
                }
            }
            Declaration::FunctionDeclaration(function) => {
                if let Some(id) = &function.id {
                    self.define(
                        scope,
                        id.name.as_str(),
                        Value::new(Self::function(function, scope), span(function.span)),
                    );
                }
            }
            Declaration::TSEnumDeclaration(of) => {
                self.scopes[scope.0].names.insert(of.id.name.as_str(), Binding::Enum(of));
            }
            _ => {}
        }
    }

    /// Gives the names in `pattern` their parts of `value`.
    pub(super) fn bind(
        &mut self,
        scope: ScopeId,
        pattern: &'a BindingPattern<'a>,
        value: &Value<'a>,
    ) {
        for id in pattern.get_binding_identifiers() {
            self.define(scope, id.name.as_str(), Value::new(Kind::Unknown, span(id.span)));
        }
        match pattern {
            BindingPattern::BindingIdentifier(id) => {
                self.define(scope, id.name.as_str(), value.clone());
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    let name = match &property.key {
                        PropertyKey::StaticIdentifier(id) => Some(id.name.as_str()),
                        _ => None,
                    };
                    if let Some(name) = name {
                        self.bind(
                            scope,
                            &property.value,
                            &value.member(name, Some(name), span(property.span)),
                        );
                    }
                }
            }
            BindingPattern::AssignmentPattern(with_default) => match &*value.kind {
                Kind::Undefined => {
                    let default = self.evaluate(&with_default.right, scope);
                    self.bind(scope, &with_default.left, &default);
                }
                // What the game leaves out of an event is zero in a chart, and not this default.
                Kind::Formula(expr) if !expr.is_literal() => {}
                _ => self.bind(scope, &with_default.left, value),
            },
            BindingPattern::ArrayPattern(_) => {}
        }
    }

    pub(super) fn look_up(&mut self, name: &'a str, from: ScopeId) -> Option<Value<'a>> {
        let mut outward = std::iter::successors(Some(from), |it| self.scopes[it.0].parent);
        let (scope, binding) =
            outward.find_map(|it| Some((it, self.scopes[it.0].names.get(name)?.clone())))?;
        let value = match binding {
            Binding::Known(value) => return Some(value),
            Binding::Enum(of) => {
                self.define(scope, name, Value::new(Kind::Unknown, span(of.span)));
                Value::new(self.enumeration(of, scope), span(of.span))
            }
            Binding::Variable(declarator) => {
                // It stays so while it is worked out, in case it is made of itself.
                let unknown = Value::new(Kind::Unknown, span(declarator.span));
                self.define(scope, name, unknown.clone());
                let start = declarator.init.as_ref().filter(|_| !self.assigned.contains(name));
                let value = start.map_or(unknown, |it| self.evaluate(it, scope));
                let own = self.add_scope(Some(scope));
                self.bind(own, &declarator.id, &value);
                self.look_up(name, own)?
            }
        };
        self.define(scope, name, value.clone());
        Some(value)
    }

    fn enumeration(&mut self, of: &'a TSEnumDeclaration<'a>, scope: ScopeId) -> Kind<'a> {
        let mut next = Some(0.0);
        let members = of.body.members.iter().map(|member| {
            let counted =
                next.and_then(|it| Expr::number(it, true)).map_or(Kind::Unknown, Kind::Formula);
            let value = match &member.initializer {
                Some(written) => self.evaluate(written, scope),
                None => Value::new(counted, span(member.span)),
            };
            next = value.formula().and_then(|it| it.constant()).map(|it| it + 1.0);
            Property {
                key: Some(member.id.static_name().to_string()),
                key_span: span(member.span),
                value,
            }
        });
        Kind::Object(members.collect())
    }
}
