/* The little of threads that the pool needs: locks and signals. SN_NO_THREADS is set where there are none. */
#ifndef SINEW_ANIMATOR_THREADS_H
#define SINEW_ANIMATOR_THREADS_H

#include <stdbool.h>
#include <stddef.h>

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

typedef HANDLE sn_thread;
typedef SRWLOCK sn_mutex;
typedef CONDITION_VARIABLE sn_signal;
typedef unsigned sn_thread_result;
#define SN_THREAD_CALL __stdcall

#define sn_thread_start(thread, entry, argument) \
    ((*(thread) = (HANDLE)_beginthreadex(NULL, 0, entry, argument, 0, NULL)) != NULL)
#define sn_thread_join(thread) (WaitForSingleObject(thread, INFINITE), CloseHandle(thread))
#define sn_mutex_create(mutex) (InitializeSRWLock(mutex), true)
#define sn_mutex_destroy(mutex) ((void)(mutex))
#define sn_mutex_lock AcquireSRWLockExclusive
#define sn_mutex_unlock ReleaseSRWLockExclusive
#define sn_signal_create(signal) (InitializeConditionVariable(signal), true)
#define sn_signal_destroy(signal) ((void)(signal))
#define sn_signal_wait(signal, mutex) SleepConditionVariableSRW(signal, mutex, INFINITE, 0)
#define sn_signal_raise WakeAllConditionVariable

#elif (defined(__unix__) || defined(__APPLE__)) && (!defined(__EMSCRIPTEN__) || defined(__EMSCRIPTEN_PTHREADS__))

#include <pthread.h>

typedef pthread_t sn_thread;
typedef pthread_mutex_t sn_mutex;
typedef pthread_cond_t sn_signal;
typedef void *sn_thread_result;
#define SN_THREAD_CALL

#define sn_thread_start(thread, entry, argument) (pthread_create(thread, NULL, entry, argument) == 0)
#define sn_thread_join(thread) pthread_join(thread, NULL)
#define sn_mutex_create(mutex) (pthread_mutex_init(mutex, NULL) == 0)
#define sn_mutex_destroy pthread_mutex_destroy
#define sn_mutex_lock pthread_mutex_lock
#define sn_mutex_unlock pthread_mutex_unlock
#define sn_signal_create(signal) (pthread_cond_init(signal, NULL) == 0)
#define sn_signal_destroy pthread_cond_destroy
#define sn_signal_wait pthread_cond_wait
#define sn_signal_raise pthread_cond_broadcast

#else

#define SN_NO_THREADS

#endif

#endif
