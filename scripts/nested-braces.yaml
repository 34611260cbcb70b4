# Where an aggregate is initialised by bare braces within another, and a later initialiser throws,
# GCC 12 destroys its members twice. Readers throw on bad input, and the sanitizers run on Clang.
InheritParentConfig: true
Checks: custom-nested-braces
CustomChecks:
  - Name: nested-braces
    # Only a destructor that has work to do is given a body.
    Query: |
      let owner hasType(hasUnqualifiedDesugaredType(recordType(hasDeclaration(cxxRecordDecl(hasMethod(cxxDestructorDecl(hasBody(stmt()))))))))
      let filled expr(owner, unless(cxxConstructExpr(argumentCountIs(0))), unless(initListExpr()))
      match initListExpr(owner, forEach(initListExpr(owner, has(filled)).bind("inner")))
    Diagnostic:
      - BindName: inner
        Message: put the type's name before these braces, or GCC 12 may destroy the members twice
        Level: Warning
