//! A Python module with one function, on CPython's stable ABI.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

type Object = *mut c_void;

#[repr(C)]
struct Method(*const c_char, Option<extern "C" fn(Object, Object) -> Object>, i32, usize);

#[repr(C)]
struct Module([usize; 5], *const c_char, usize, isize, *const Method, [usize; 4]);

unsafe extern "C" {
    fn PyModule_Create2(module: *mut Module, version: i32) -> Object;
    fn PyLong_AsUnsignedLongLong(number: Object) -> u64;
    fn PyLong_FromUnsignedLongLong(number: u64) -> Object;
}

extern "C" fn churn(_: Object, rounds: Object) -> Object {
    assert!(!engine::IS_MOCK);
    unsafe { PyLong_FromUnsignedLongLong(engine::churn(PyLong_AsUnsignedLongLong(rounds))) }
}

#[unsafe(no_mangle)]
extern "C" fn PyInit_ext() -> Object {
    const ONE_ARGUMENT: i32 = 8;
    let methods =
        [Method(c"churn".as_ptr(), Some(churn), ONE_ARGUMENT, 0), Method(null_mut(), None, 0, 0)];
    let methods = Box::leak(Box::new(methods)).as_ptr();
    let module = Module([1, 0, 0, 0, 0], c"ext".as_ptr(), 0, -1, methods, [0; 4]);
    unsafe { PyModule_Create2(Box::leak(Box::new(module)), 3) }
}
